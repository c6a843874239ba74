// A `require` whose processes share, through a file beside this one, where each library file is and its
// compiled code. The folder lasts for one run, so nothing in it can be out of date.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname, join } = require('node:path');
const { cachedDataVersionTag, deserialize, serialize } = require('node:v8');
const { Script } = require('node:vm');

const FILE = join(__dirname, 'libraries.cache');
// A script can hold neither a shebang nor import().
const NOT_A_SCRIPT = /^#!|^(?!\s*(\*|\/[*/])).*\bimport\(/m;

// V8 takes compiled code only if it was saved under the same flags as it is loaded under.
const keyOf = (path) => `${cachedDataVersionTag()} ${path}`;
const read = () => (existsSync(FILE) ? deserialize(readFileSync(FILE)) : { paths: [], code: [] });

function rememberPaths(paths) {
  const resolve = Module._resolveFilename;
  Module._resolveFilename = function (request, parent, isMain, options) {
    if (options || !parent?.filename) return resolve.call(this, request, parent, isMain, options);
    const key = `${parent.path}\n${request}`;
    if (!paths.has(key)) paths.set(key, resolve.call(this, request, parent, isMain));
    return paths.get(key);
  };
}

function run(module, path, script) {
  const { exports } = module;
  script.runInThisContext().call(exports, exports, Module.createRequire(path), module, path, dirname(path));
}

/** Returns a list that fills with the files that `code` lacks. */
function rememberCode(code) {
  const load = Module._extensions['.js'];
  Module._extensions['.js'] = (module, path) => {
    const saved = code.get(keyOf(path));
    if (!saved) return load(module, path);
    const { source, cachedData } = saved;
    run(module, path, new Script(source.toString(), { filename: path, cachedData }));
  };
  const missed = [];
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (text, path, format) {
    if (format === 'module' || NOT_A_SCRIPT.test(text)) return compile.call(this, text, path, format);
    const source = Module.wrap(text);
    const script = new Script(source, { filename: path });
    missed.push({ key: keyOf(path), path, source, script });
    run(this, path, script);
  };
  return missed;
}

function save(paths, missed) {
  // What `freshet run` loads before it sets its flags is left for another command to save.
  const added = missed
    .filter(({ key, path }) => key === keyOf(path))
    .map(({ key, source, script }) => [
      key,
      { source: Buffer.from(source), cachedData: script.createCachedData() },
    ]);
  if (added.length === 0) return;
  const latest = read();
  const code = new Map([...latest.code, ...added]);
  const draft = `${FILE}.${process.pid}`;
  writeFileSync(draft, serialize({ paths: new Map([...latest.paths, ...paths]), code }));
  renameSync(draft, FILE);
}

// Node has a cache of its own from 22.8 on.
if (Module.enableCompileCache) Module.enableCompileCache(FILE);
else {
  const saved = read();
  const paths = new Map(saved.paths);
  rememberPaths(paths);
  const missed = rememberCode(new Map(saved.code));
  // By the exit, a script also holds the functions that were compiled at their first call.
  process.on('exit', () => missed.length > 0 && save(paths, missed));
}

module.exports = require;
