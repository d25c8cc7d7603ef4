"""Running the AQuA similarity task: gold data, submissions, scores and the review page."""
