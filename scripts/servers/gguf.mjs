/** Writes a model of one layer whose weights are all zero, in GGUF version 3. */
import { writeFileSync } from "node:fs";

/** The length of an embedding. */
export const WIDTH = 32;
export const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, byte: 6 };

const ALIGNMENT = 32;
const bytesOf = (numbers) => Buffer.from(numbers.buffer);
const uint32 = (number) => bytesOf(Uint32Array.of(number));
const uint64 = (number) => bytesOf(BigUint64Array.of(BigInt(number)));
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);

/** Each type of value has its number in GGUF, and a way to write it. */
const TYPES = {
  uint: [4, uint32],
  int: [5, uint32],
  float: [6, (number) => bytesOf(Float32Array.of(number))],
  bool: [7, (flag) => Buffer.of(Number(flag))],
  string: [8, string],
};
const ARRAY = 9;

function field([key, type, value]) {
  const [id, encode] = TYPES[type];
  const typed = Array.isArray(value)
    ? [uint32(ARRAY), uint32(id), uint64(value.length), ...value.map(encode)]
    : [uint32(id), encode(value)];
  return Buffer.concat([string(key), ...typed]);
}

const metadata = (tokens, endToken) => [
  ["general.architecture", "string", "llama"],
  ["llama.context_length", "uint", 131_072],
  ["llama.block_count", "uint", 1],
  ["llama.embedding_length", "uint", WIDTH],
  ["llama.feed_forward_length", "uint", WIDTH],
  ["llama.attention.head_count", "uint", 1],
  ["llama.attention.layer_norm_rms_epsilon", "float", 1e-5],
  ["tokenizer.ggml.model", "string", "llama"],
  ["tokenizer.ggml.tokens", "string", tokens.map(({ text }) => text)],
  ["tokenizer.ggml.token_type", "int", tokens.map(({ type }) => type)],
  ["tokenizer.ggml.scores", "float", tokens.map(({ text }) => text.length)],
  ["tokenizer.ggml.eos_token_id", "uint", endToken],
  ["tokenizer.ggml.add_bos_token", "bool", false],
  ["tokenizer.ggml.add_space_prefix", "bool", false],
];

/** `tokens` is a list of `{ text, type }`. Gives the position in the file of each tensor, by its name. */
export function writeModel(path, { tokens, endToken }) {
  const matrices = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  const shapes = [
    ...["token_embd", "output"].map((name) => [name, [WIDTH, tokens.length]]),
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => [name, [WIDTH]]),
    ...matrices.map((name) => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ];
  const fields = metadata(tokens, endToken).map(field);
  const parts = [Buffer.from("GGUF"), uint32(3), uint64(shapes.length), uint64(fields.length), ...fields];
  const offsets = [];
  let size = 0;
  for (const [name, shape] of shapes) {
    const float32 = uint32(0);
    parts.push(string(`${name}.weight`), uint32(shape.length), ...shape.map(uint64), float32, uint64(size));
    offsets.push([name, size]);
    size += shape.reduce((product, length) => product * length, Float32Array.BYTES_PER_ELEMENT);
  }
  const header = Buffer.concat(parts);
  const start = Math.ceil(header.length / ALIGNMENT) * ALIGNMENT;
  writeFileSync(path, Buffer.concat([header], start + size));
  return Object.fromEntries(offsets.map(([name, offset]) => [name, start + offset]));
}
