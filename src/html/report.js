// Sorting, filtering and a list of sections. The page reads the same without them.
'use strict';

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

// Numeric, so that "model.2" comes before "model.10".
const collator = new Intl.Collator('en', {numeric: true});

function compareCells(a, b) {
    if ('value' in a.dataset && 'value' in b.dataset)
        return Number(a.dataset.value) - Number(b.dataset.value);
    return collator.compare(a.textContent, b.textContent);
}

function sortBy(table, heading) {
    const ascending = heading.getAttribute('aria-sort') !== 'ascending';
    for (const other of heading.parentElement.cells)
        other.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');

    const column = heading.cellIndex;
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => (ascending ? 1 : -1) * compareCells(a.cells[column], b.cells[column]));
    table.tBodies[0].append(...rows);
}

// A row stays if it has every word.
function filter(table, query, tally) {
    const words = query.toLowerCase().split(/\s+/);
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) {
        const text = [...row.cells].map(cell => cell.textContent).join(' ').toLowerCase();
        row.hidden = !words.every(word => text.includes(word));
    }
    tally.textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length} rows`;
}

function enliven(region) {
    const table = region.querySelector('table');
    for (const heading of table.tHead.rows[0].cells) {
        const button = element('button', {type: 'button'}, heading.textContent);
        button.addEventListener('click', () => sortBy(table, heading));
        heading.replaceChildren(button);
    }

    const input = element('input', {type: 'search', placeholder: 'Filter'});
    const tally = element('output', {className: 'aside'});
    input.setAttribute('aria-label', `Filter: ${region.getAttribute('aria-label')}`);
    input.addEventListener('input', () => filter(table, input.value, tally));
    region.before(element('div', {className: 'filter'}, input, tally));
    filter(table, '', tally);
}

function listSections(sections) {
    const links = sections.map((section, index) => {
        section.id ||= `section-${index + 1}`;
        return element('a', {href: `#${section.id}`}, section.querySelector('h2').textContent);
    });
    sections[0].before(element('nav', {ariaLabel: 'Sections'}, ...links));
}

document.querySelectorAll('.table').forEach(enliven);

const sections = [...document.querySelectorAll('main > section')];
if (sections.length > 2)
    listSections(sections);
