//! Human studies: their design, who rates what, and the analysis of the answers.
