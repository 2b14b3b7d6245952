// What an engine lacks, which depends on its release.

/** @param {string[]} kinds @param {string} reason */
export const lacking = (kinds, reason) => Object.fromEntries(kinds.map((kind) => [kind, reason]));

/** @param {string} version Such as "8.7.2". @param {string} first Such as "8.16". */
export const isBefore = (version, first) => version.localeCompare(first, "en", { numeric: true }) < 0;

/** @param {string} version @param {string} first The first release whose API has what the kinds need. @param {string[]} kinds */
export function lackingBefore(version, first, kinds) {
  return isBefore(version, first) ? lacking(kinds, `the adapter can use it from release ${first}`) : {};
}

/** Those of a table whose constants this release does not have. @param {Record<string, unknown>} formats */
export function lackingConstants(formats) {
  const names = Object.keys(formats).filter((name) => [formats[name]].flat().includes(undefined));
  return lacking(names, "this release has no constant for it");
}
