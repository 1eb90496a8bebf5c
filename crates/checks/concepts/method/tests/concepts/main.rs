mod diagrams;
mod gaps;
mod grades;
mod isolation;
mod labels;
mod pairs;
mod support;
mod worlds;
