export function poll(host){}
