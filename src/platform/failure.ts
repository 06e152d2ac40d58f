/** A fault that the user can put right. It is printed as one line, with no stack trace. */
export class Failure extends Error {
  override readonly name = 'Failure';
  readonly exitCode: 1 | 2;

  constructor(message: string, exitCode: 1 | 2 = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** A file that is there, but is not one that can be read. */
export class FileError extends Error {}

/** JavaScript raises these for mistakes in code. Node's own, such as for a zero byte in a path, have a code. */
export const isBug = (error: unknown): boolean =>
  (error instanceof TypeError || error instanceof ReferenceError) && !errorCode(error);

/** By name, because the live view's bundle has its own copy of the class. */
export const isFailure = (error: unknown): error is Failure => error instanceof Error && error.name === 'Failure';

const REASONS: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  ELOOP: 'its symbolic links form a loop',
  ENAMETOOLONG: 'the name is too long',
};

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');

export function reasonOf(error: unknown): string {
  return REASONS[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}
