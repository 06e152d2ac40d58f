/** The first clients seen with each behaviour. */
export const SINCE = {
  smallCompactReserve: '2.1.15',
  compactsMillionWindow: '2.1.180',
  recordsPrompt: '2.1.290',
  compactsWhenIdle: '2.1.290',
  cappedWindow: '2.1.347',
} as const;
