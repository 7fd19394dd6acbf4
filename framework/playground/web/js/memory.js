// What a tab keeps over a reload.

export const recall = (key) => JSON.parse(sessionStorage.getItem(key));
export const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));
