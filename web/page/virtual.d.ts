// Made by vite.config.ts.

declare module "virtual:module" {
  const code: string;
  export default code;
}

declare module "virtual:pictures" {
  const pictures: Record<string, string>;
  export default pictures;
}

declare module "virtual:manual" {
  export const tutorial: string;
  export const words: string;
  export const lesson: { worksheet: string; answers: string; model: string };
}
