/* report.css and report.js, which the build turns into strings. */
#ifndef HTML_ASSETS_H
#define HTML_ASSETS_H

extern const unsigned char report_css[];
extern const unsigned char report_js[];

#endif
