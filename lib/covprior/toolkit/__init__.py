"""The toolkit for whole models, with a folder for each job. Use it through `covprior`."""
