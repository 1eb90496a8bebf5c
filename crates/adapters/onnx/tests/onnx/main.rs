mod export;
mod methods;
