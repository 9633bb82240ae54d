// A rejection is an error only if it is still unhandled when no job is left.
const late = Promise.reject(new Error('handled in time'));
Promise.resolve().then(() => late.catch(() => console.log(late, Promise.resolve(/a/g), new Promise(() => {}))));
Promise.reject(new RangeError('nobody listens'));
