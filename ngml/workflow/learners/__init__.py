"""One module for each kind of model, as `ngml.workflow.learners.contract` describes."""
