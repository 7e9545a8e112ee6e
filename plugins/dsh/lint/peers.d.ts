// The benchmark's peers, which are not installed for a type check.

declare module 'mdream' {
  export function htmlToMarkdown(html: string): string
}

declare module 'turndown' {
  export default class Turndown {
    turndown(html: string): string
  }
}
