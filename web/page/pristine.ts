/** The page as it came. This module must run before any that changes it. */
export const pristine = document.documentElement.cloneNode(true) as HTMLElement;
