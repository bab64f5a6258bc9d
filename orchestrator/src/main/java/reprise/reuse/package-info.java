/**
 * Decides which stored runs still answer a campaign. A cell's set-up names the folders that come
 * into question, and each folder's record of what its runs read says whether they are up to date.
 */
package reprise.reuse;
