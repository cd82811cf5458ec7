// The worker's file system, in the shape of Node's fs, which is what Go's runtime calls.
// It holds the files of one request, so that a map finds its companions, such as a ROS
// map its image; and temporary files. It has one folder, and ignores any other in a path.

/** @typedef {{ bytes: Uint8Array, size: number, ino: number }} Entry */
/** @typedef {(error: unknown, result?: unknown) => void} Callback */

const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };

/** @type {Map<string, Entry>} */
const entries = new Map();
/** @type {Map<number, { entry: Entry, position: number }>} */
const handles = new Map();
let serial = 2; // Descriptors up to this are the standard streams.

/** @param {Uint8Array} bytes */
const newEntry = (bytes) => ({ bytes, size: bytes.length, ino: ++serial });
let folder = newEntry(new Uint8Array());

/** @param {Map<string, Uint8Array>} files */
export function mount(files) {
  folder = newEntry(new Uint8Array()); // Go keeps the listing of a folder that it knows.
  entries.clear();
  for (const [name, bytes] of files) entries.set(name, newEntry(bytes));
}

/** @param {string} code @returns {never} */
function fail(code) {
  throw Object.assign(new Error(code), { code });
}

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
/** @param {string} path */
const find = (path) => (nameOf(path) === "." ? folder : (entries.get(nameOf(path)) ?? fail("ENOENT")));
/** @param {number} fd */
const handleOf = (fd) => handles.get(fd) ?? fail("EBADF");

/** @param {Entry} entry */
function statOf(entry) {
  const zeros = { dev: 0, nlink: 0, uid: 0, gid: 0, rdev: 0, blksize: 0, blocks: 0, atimeMs: 0, mtimeMs: 0, ctimeMs: 0 };
  const isFolder = entry === folder;
  return { ...zeros, ino: entry.ino, size: entry.size, mode: isFolder ? 0o40755 : 0o100644, isDirectory: () => isFolder };
}

/** @param {number} _fd @param {Uint8Array} bytes */
function writeSync(_fd, bytes) {
  console.error(new TextDecoder().decode(bytes));
  return bytes.length;
}

const calls = {
  /** @param {string} path @param {number} flags */
  open(path, flags) {
    if (flags & constants.O_CREAT) entries.set(nameOf(path), newEntry(new Uint8Array()));
    const entry = find(path);
    handles.set(++serial, { entry, position: 0 });
    return serial;
  },
  /** @param {number} fd @param {Uint8Array} into @param {number} _offset @param {number} length @param {number | null} at */
  read(fd, into, _offset, length, at) {
    const handle = handleOf(fd);
    const from = at ?? handle.position;
    const part = handle.entry.bytes.subarray(from, Math.min(from + length, handle.entry.size));
    into.set(part);
    if (at === null) handle.position += part.length;
    return part.length;
  },
  /** @param {number} fd @param {Uint8Array} bytes @param {number} _offset @param {number} length @param {number | null} at */
  write(fd, bytes, _offset, length, at) {
    if (fd <= 2) return writeSync(fd, bytes);
    const handle = handleOf(fd);
    const { entry } = handle;
    const from = at ?? handle.position;
    if (from + length > 2 ** 29) fail("ENOSPC");
    if (from + length > entry.bytes.length) {
      const grown = new Uint8Array(2 * (from + length));
      grown.set(entry.bytes);
      entry.bytes = grown;
    }
    entry.bytes.set(bytes, from);
    entry.size = Math.max(entry.size, from + length);
    if (at === null) handle.position += length;
    return length;
  },
  /** @param {number} fd */
  close: (fd) => handles.delete(fd),
  /** @param {number} fd */
  fstat: (fd) => statOf(handleOf(fd).entry),
  /** @param {string} path */
  stat: (path) => statOf(find(path)),
  /** @param {string} path */
  lstat: (path) => statOf(find(path)),
  /** @param {string} path */
  unlink: (path) => entries.delete(nameOf(path)),
  readdir: () => [...entries.keys()],
};

/** @param {Function} call @returns {(...args: unknown[]) => void} */
function withCallback(call) {
  return (...args) => {
    const done = /** @type {Callback} */ (args.pop());
    Promise.resolve()
      .then(() => call(...args))
      .then((result) => done(null, result), done);
  };
}

const fs = Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withCallback(call)]));
Object.assign(globalThis, { fs: { ...fs, constants, writeSync } });
