"""One module for each kind of model, by the contract in `ngml.workflow.learner`."""
