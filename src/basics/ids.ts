const ID_LENGTH = 10;

/** For a change or a step. Not from node:crypto, to load which is a sixth of a command. */
export function newId(): string {
  return Math.floor(Math.random() * 16 ** ID_LENGTH)
    .toString(16)
    .padStart(ID_LENGTH, '0');
}
