export function connect(host){}
