/** The statuses by which a server says that it does not take a request. */
export const isRefusal = (status: number | undefined) => status === 400 || status === 413 || status === 422;

export const isSuccess = (status: number) => status >= 200 && status < 300;

/** The statuses that OpenAI's own client tries again. */
export const isRetryable = (status: number) => [408, 409, 429].includes(status) || status >= 500;
