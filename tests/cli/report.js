// Appended to a report by report.sh. Uses the page as a reader would, and writes what it saw into
// <pre id="results">: one line for each fact, and one beginning with FAIL for each fault.
'use strict';

const results = [];
const expect = (isTrue, what) => isTrue || results.push(`FAIL ${what}`);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function checkSorting(name, table) {
    const collator = new Intl.Collator('en', {numeric: true});
    for (const heading of all('th', table)) {
        for (const [order, sign] of [['ascending', 1], ['descending', -1]]) {
            heading.querySelector('button').click();
            const cells = all('tbody tr', table).map(row => row.cells[heading.cellIndex]);
            const steps = cells.slice(1).map((cell, i) => cell.dataset.value === undefined ?
                collator.compare(cell.textContent, cells[i].textContent) :
                cell.dataset.value - cells[i].dataset.value);
            const what = `${name}: ${heading.textContent} ${order}`;
            expect(steps.every(step => sign * step >= 0), what);
            expect(all('[aria-sort]', table).length === 1 && heading.ariaSort === order, what);
        }
    }
}

function checkFiltering(name, table, input) {
    const rows = all('tbody tr', table);
    const shownFor = query => {
        input.value = query;
        input.dispatchEvent(new Event('input'));
        return rows.filter(row => row.offsetHeight > 0);
    };
    const words = [...rows[0].cells].map(cell => cell.textContent).join(' ');
    expect(shownFor(words.toUpperCase()).includes(rows[0]), `${name}: a row is found by its words`);
    expect(shownFor('no-row-says-this').length === 0, `${name}: nothing matches`);
    results.push(`${name}: ${shownFor('sigmoid').length} of ${rows.length} rows say sigmoid`);
    expect(shownFor('').length === rows.length, `${name}: clearing shows all`);
}

function checkKeyboard() {
    for (const control of all('a, button, input, summary, .table, .diagram')) {
        control.focus();
        expect(document.activeElement === control, `${control.tagName} takes the focus`);
    }
}

async function checkImages() {
    for (const image of all('image')) {
        const decoded = Object.assign(new Image(), {src: image.getAttribute('href')});
        await new Promise(done => decoded.onload = decoded.onerror = done);
        expect(decoded.naturalWidth > 0, 'an image decodes');
    }
    results.push(`images: ${all('image').length}`);
}

async function check() {
    all('details').forEach(details => details.open = true);
    expect(document.body.firstElementChild.id === 'verdict', 'the verdict is first');
    expect(all('script').length === 2, 'there is no script but the page\'s and this one');
    expect(new Set(all('[id]').map(part => part.id)).size === all('[id]').length, 'ids differ');
    const page = document.documentElement;
    expect(page.scrollWidth <= page.clientWidth, 'the page does not scroll sideways');

    for (const region of all('.table')) {
        const table = region.querySelector('table');
        checkSorting(region.ariaLabel, table);
        checkFiltering(region.ariaLabel, table, region.previousSibling.querySelector('input'));
    }
    checkKeyboard();
    await checkImages();
    expect(performance.getEntriesByType('resource').length === 0, 'nothing is requested');

    results.push(`verdict: ${document.querySelector('h1').textContent}`);
    results.push(`diagrams: ${all('.diagram svg').length}`);
    results.push(`histograms: ${all('.histogram .chosen').length}`);
    results.push(`paper: ${getComputedStyle(document.body).backgroundColor}`);
    results.push(...all('h2, summary, .command, .diagram text').map(part => part.textContent));
}

addEventListener('load', async () => {
    await check().catch(error => results.push(`FAIL ${error.stack}`));
    document.body.innerHTML = '<pre id="results"></pre>';
    document.getElementById('results').textContent = [...results, 'finished'].join('\n');
});
