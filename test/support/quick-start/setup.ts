import { copyFileSync, cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '@freshet/testing';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const LIBRARY_IMPORT = /^import (\{[^}]*\}|[\w$]+) from "([^."][^"]*)";$/gm;
const require = createRequire(join(ROOT, 'package.json'));

function isCommonJs(library) {
  try {
    const path = require.resolve(library);
    return (
      !isBuiltin(library) && !path.endsWith('.mjs') && !/^(import|export) /m.test(readFileSync(path, 'utf8'))
    );
  } catch {
    return false;
  }
}

/** Keeps every line where it was, so that a stack trace also fits the file in dist/. */
function requireLibraries(source) {
  const rewritten = source
    .replaceAll('requireLibrary("', 'requireCached("')
    .replace(LIBRARY_IMPORT, (statement, names, library) =>
      isCommonJs(library)
        ? `const ${names.replaceAll(' as ', ': ')} = requireCached("${library}");`
        : statement,
    );
  return `import requireCached from "./library-cache.cjs";${rewritten.replace(/^#!.*/, '')}`;
}

/**
 * The tests start Freshet some 500 times, and two thirds of each start go into loading libraries. So they
 * run a copy of dist/ that differs only in loading those through library-cache.cjs.
 */
export default function setup() {
  const folder = scratchFolder('build');
  const dist = join(folder.path, 'dist');
  cpSync(join(ROOT, 'dist'), dist, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder.path, 'node_modules'));
  copyFileSync(join(ROOT, 'package.json'), join(folder.path, 'package.json'));
  copyFileSync(new URL('library-cache.cjs', import.meta.url), join(dist, 'library-cache.cjs'));
  for (const name of readdirSync(dist).filter((name) => name.endsWith('.js')))
    writeFileSync(join(dist, name), requireLibraries(readFileSync(join(dist, name), 'utf8')));
  process.env.TEST_DIST = dist;
  return folder.remove;
}
