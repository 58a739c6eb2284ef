/** @type {{ server: string, system: string }} */
export const config = await (await fetch("/config.json")).json();

export const API = `${config.server}/api/v1`;
