mod diagrams;
mod grades;
mod isolation;
mod pairs;
mod support;
mod worlds;
