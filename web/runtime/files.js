// Unpacks the files that a sketch was published with.

/**
 * @param {string} packed Gzip, in base 64.
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const unzip = new DecompressionStream("gzip");
  const writer = unzip.writable.getWriter();
  void writer.write(bytes);
  void writer.close();
  return new Uint8Array(await new Response(unzip.readable).arrayBuffer());
}
