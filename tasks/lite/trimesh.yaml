- id: trimesh-headless-convert
  repo: &repo
    name: trimesh
    pypi: trimesh==5.2.0
    sha256: d0a845d058e5a4ff145d0f0082d80c58d761687ce389c79d422dbe774966957b
  instruction: >
    Convert data/ring.obj to binary glTF, as ring.glb, with trimesh's own command-line tool. This
    is for a build server with no display, so the tool itself must finish without an error.
  type: bash
  arguments: {input: data/ring.obj, export: ring.glb}
  inputs: &inputs {data: inputs/trimesh}
  # Registration and smoothing need SciPy, which installing trimesh doesn't bring.
  setup: &setup |
    pip install trimesh==5.2.0 numpy==2.2.6 pillow==13.0.0 scipy==1.15.3
    python -c 'import trimesh'
  # After exporting, the tool opens a viewer, unless it is asked for a console.
  reference: trimesh data/ring.obj --export ring.glb --interact < /dev/null
  expect:
    entry: trimesh/__main__.py
    calls:
      - {function: trimesh.exchange.load.load_scene, with: {file_obj: data/ring.obj}}
      - {function: trimesh.exchange.gltf.export_glb}
    files: [ring.glb]
  tags: [3d, flag-in-source]
  metadata: {passage: {file: README.md, lines: [125, 130]}}

- id: trimesh-align-scan
  repo: *repo
  instruction: >
    In Python, align the points of the laser scan in data/scan.csv to the vertices of
    data/pebble.obj by iterative closest point. The motion must be rigid, with no scaling and no
    mirroring. Allow 35 iterations, stop once the cost improves by less than 1e-7, and save the
    transformation matrix as pose.npy.
  type: python
  arguments:
    scan: data/scan.csv
    mesh: data/pebble.obj
    scale: false
    reflection: false
    max iterations: 35
    threshold: 1e-7
    output: pose.npy
  inputs: *inputs
  setup: *setup
  reference: |
    import numpy
    import trimesh
    scan = numpy.loadtxt("data/scan.csv", delimiter=",", skiprows=1)[:, 1:]
    target = trimesh.load_mesh("data/pebble.obj").vertices
    pose, _, _ = trimesh.registration.icp(
        scan, target, threshold=1e-7, max_iterations=35, scale=False, reflection=False
    )
    numpy.save("pose.npy", pose)
  expect:
    calls:
      - function: trimesh.registration.icp
        with: {a: {shape: [110, 3]}, b: {shape: [162, 3]}, max_iterations: 35, threshold: 1e-7}
      - {function: trimesh.registration.procrustes, with: {scale: false, reflection: false}}
    files: [pose.npy]
  tags: [3d, data-preparation, dependency, flag-in-source]
  metadata: {passage: {file: README.md, lines: [14, 29]}}

- id: trimesh-smooth-and-sample
  repo: *repo
  instruction: >
    In Python, smooth data/pebble.obj with 14 iterations of Taubin's filter, with a shrinking factor
    of 0.45 and a dilation factor of 0.47. Then draw 600 random points from the smoothed surface, in
    proportion to area and with a seed of 5, and save them as cloud.npy.
  type: python
  arguments:
    mesh: data/pebble.obj
    iterations: 14
    lamb: 0.45
    nu: 0.47
    count: 600
    seed: 5
    output: cloud.npy
  inputs: *inputs
  setup: *setup
  reference: |
    import numpy
    import trimesh
    mesh = trimesh.load_mesh("data/pebble.obj")
    trimesh.smoothing.filter_taubin(mesh, lamb=0.45, nu=0.47, iterations=14)
    numpy.save("cloud.npy", mesh.sample(count=600, seed=5))
  expect:
    calls:
      - {function: trimesh.exchange.load.load_scene, with: {file_obj: data/pebble.obj}}
      - {function: trimesh.smoothing.filter_taubin, with: {lamb: 0.45, nu: 0.47, iterations: 14}}
      - {function: trimesh.sample.sample_surface, with: {count: 600, seed: 5}}
    files: [cloud.npy]
  tags: [3d, two-steps, dependency]
  metadata: {passage: {file: README.md, lines: [139, 143]}}
