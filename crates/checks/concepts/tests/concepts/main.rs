mod diagrams;
mod gaps;
mod grades;
mod isolation;
mod pairs;
mod support;
mod worlds;
