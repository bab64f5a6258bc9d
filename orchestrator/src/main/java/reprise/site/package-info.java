/** Reads the site file, which says where and how jobs run. */
package reprise.site;
