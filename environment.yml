name: covcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Binder reads only this form, and ignores ">=".
  - python=3.13
  - numpy
  - scipy
  - pandas
  - arviz-stats
  - matplotlib-base
  - pillow
  - ipython
  - ipywidgets
  - anywidget
  - ipykernel
  - jupyterlab
  - jupyter_client
  - pyzmq
  - nbclient
  - nbformat
  - jinja2
  - filelock
  - psutil
  - tqdm
  - pytest
  - pytest-xdist
  - nbval
  - hypothesis
  - mpmath
  - pip
  - pip:
      - -e .[test]
