// Starts Python with our bundles in place. The worker does so, and so does publishing, under Node.

/** `folder` holds Pyodide, as a URL or a path. `bundles` are promises of streams. */
export async function startPython(folder, loader, bundles) {
  const unpacking = Promise.all(bundles.map(unpack));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map(loader),
  );
  const starting = loadPyodide({
    indexURL: folder,
    createPyodideModule,
    // With no list of packages, it has nothing to look for on another host.
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    packageBaseUrl: folder,
    env: { PYTHONHASHSEED: "0" },
  });
  const [python, files] = await Promise.all([starting, unpacking]);
  python.sitePackages = python.runPython("import site; site.getsitepackages()[0]");
  const made = new Set();
  for (const [name, content] of files.flat()) {
    const path = `${python.sitePackages}/${name}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(parent)) python.FS.mkdirTree(parent);
    made.add(parent);
    python.FS.writeFile(path, content, { canOwn: true });
  }
  return python;
}

/** See `bundled` in hatspace/publishing/bundles.py. */
async function unpack(stream) {
  const plain = (await stream).pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(plain).arrayBuffer());
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const listing = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return listing.map(([name, size]) => [name, bytes.subarray(end, (end += size))]);
}
