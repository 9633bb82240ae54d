// Run first. Programs that look for their host find the same one on every engine: neither Node.js nor CommonJS.
globalThis.require = undefined;
globalThis.atob = globalThis.btoa = undefined;
