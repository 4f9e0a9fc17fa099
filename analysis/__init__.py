"""Statistics and reports: a DataFrame in, a result out."""
