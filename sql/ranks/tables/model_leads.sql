-- One row per subset and two models, of which the first is significantly ahead.
CREATE TABLE blank.model_leads (subset VARCHAR, first VARCHAR, second VARCHAR);
