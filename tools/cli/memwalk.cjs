#!/usr/bin/env node
// Where the command starts; tools/memwalk is a link to it. Node before 20.10 runs no file without an
// ending in a package of modules. It is CommonJS so that a Node which is too old gets to the message.
const oldest = require('../../package.json').engines.node.replace('>=', '');

if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
  console.error(`memwalk: this needs Node ${oldest} or later, not ${process.versions.node}`);
  process.exitCode = 2;
} else {
  import('./main.js');
}
