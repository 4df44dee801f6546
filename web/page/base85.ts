// Five characters for four bytes, since base 64 would not leave the page under 4 MB. The first character tells how
// many bytes of the last four are padding.

const FIRST = "#".charCodeAt(0);

export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const words = Array.from(new Uint32Array(padded.buffer), (word) =>
    String.fromCharCode(...[4, 3, 2, 1, 0].map((power) => FIRST + (Math.floor(word / 85 ** power) % 85))),
  );
  return String(padded.length - bytes.length) + words.join("");
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const words = new Uint32Array((text.length - 1) / 5);
  for (let place = 0; place < words.length; place++) {
    let word = 0;
    for (let digit = 1; digit <= 5; digit++) word = word * 85 + text.charCodeAt(5 * place + digit) - FIRST;
    words[place] = word;
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
