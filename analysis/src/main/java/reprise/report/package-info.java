/** The plot stage: the findings in words, the figures, the page and the exported tables. */
package reprise.report;
