- id: trimesh-humphrey
  repo: &repo
    name: trimesh
    pypi: trimesh==5.2.0
    sha256: d0a845d058e5a4ff145d0f0082d80c58d761687ce389c79d422dbe774966957b
  inputs: &inputs {data: ../lite/inputs/trimesh}
  # Registration and smoothing need SciPy, which installing trimesh doesn't bring.
  setup: &setup |
    pip install trimesh==5.2.0 numpy==2.2.6 pillow==13.0.0 scipy==1.15.3
    python -c 'import trimesh'
  type: python
  count: 35
  slots:
    mesh: &meshes [data/pebble.obj, data/ring.obj]
    alpha: [0.05, 0.15, 0.2, 0.3]
    beta: [0.4, 0.6, 0.7]
    iterations: [3, 6, 12, 20]
    output: [smooth.stl, smooth.ply, denoised.off]
  instructions:
    - >
      In Python, smooth {{ mesh }} with {{ iterations }} iterations of the Humphrey filter, with
      alpha {{ alpha }} and beta {{ beta }}, and export it as {{ output }}.
    - >
      The surface of {{ mesh }} is noisy. Write Python that applies Humphrey smoothing
      (alpha = {{ alpha }}, beta = {{ beta }}, {{ iterations }} iterations) and saves {{ output }}.
    - >
      From Python, make {{ output }} out of {{ mesh }} by Laplacian smoothing of the Humphrey kind.
      Set beta to {{ beta }} and alpha to {{ alpha }}, and run {{ iterations }} passes.
    - >
      Give me a Python script that denoises {{ mesh }} in {{ iterations }} rounds of Humphrey's
      filter, at an alpha of {{ alpha }} and a beta of {{ beta }}. It should write {{ output }}.
  reference: |
    import trimesh
    mesh = trimesh.load_mesh("{{ mesh }}")
    trimesh.smoothing.filter_humphrey(mesh, alpha={{ alpha }}, beta={{ beta }}, iterations={{ iterations }})
    mesh.export("{{ output }}")
  expect:
    calls:
      - &loaded {function: trimesh.exchange.load.load_scene, with: {file_obj: "{{ mesh }}"}}
      - function: trimesh.smoothing.filter_humphrey
        with: {alpha: "{{ alpha }}", beta: "{{ beta }}", iterations: "{{ iterations }}"}
    files: ["{{ output }}"]
    watch: trimesh.exchange.export.export_mesh
  tags: [3d, dependency, flag-in-source]
  metadata: {passage: {file: README.md, lines: [139, 143]}}

- id: trimesh-point-cloud
  repo: *repo
  inputs: *inputs
  setup: *setup
  type: python
  count: 30
  slots:
    mesh: *meshes
    points: [128, 300, 512, 1024, 2000]
    seed: [1, 7, 13, 42]
    output: [points.npy, surface.npy, samples.npy]
  instructions:
    - >
      In Python, draw {{ points }} random points from the surface of {{ mesh }}, in proportion to
      area and with a seed of {{ seed }}. Save the array as {{ output }}.
    - >
      My network takes clouds of {{ points }} points. Write Python that makes one by plain random
      sampling of the faces of {{ mesh }}, with seed {{ seed }}, and stores it in {{ output }}.
    - >
      From Python, turn {{ mesh }} into {{ output }}: {{ points }} independent, area-weighted
      surface samples, with the sampler's seed set to {{ seed }}.
    - >
      Give me a Python script that picks {{ points }} points independently at random on the surface
      of {{ mesh }} and writes them to {{ output }}. Use {{ seed }} as the sampler's seed.
  reference: |
    import numpy
    import trimesh
    mesh = trimesh.load_mesh("{{ mesh }}")
    numpy.save("{{ output }}", mesh.sample(count={{ points }}, seed={{ seed }}))
  expect:
    calls:
      - *loaded
      - function: trimesh.sample.sample_surface
        with: {count: "{{ points }}", seed: "{{ seed }}"}
    files: ["{{ output }}"]
  tags: [3d, flag-in-source]
  metadata: {passage: {file: README.md, lines: [139, 139]}}
