- id: imagehash-distance
  repo:
    name: imagehash
    pypi: imagehash==4.3.2
    sha256: e54a79805afb82a34acde4746a16540503a9636fd1ffb31d8e099b29bbbf8156
  inputs: {data: ../lite/inputs/imagehash}
  setup: >-
    pip install imagehash==4.3.2 numpy==2.2.6 pillow==13.0.0 pywavelets==1.9.0 scipy==1.15.3
  type: python
  count: 70
  slots:
    # Each image has a size of its own, by which it is known even after a conversion.
    first: &photos
      - {path: data/photos/poster.png, size: [160, 120]}
      - {path: data/photos/poster-wide.png, size: [240, 120]}
      - {path: data/photos/poster-cropped.png, size: [135, 100]}
      - {path: data/photos/mural.png, size: [144, 108]}
    second: *photos
    method:
      - {function: average_hash, says: average hash}
      - {function: dhash, says: horizontal difference hash}
      - {function: dhash_vertical, says: vertical difference hash}
      - {function: whash, says: wavelet hash}
    side: [4, 6, 10, 16, 32]
  where: first.path < second.path and (method.function != "whash" or side in [4, 16, 32])
  instructions:
    - >
      In Python, print the Hamming distance between {{ first.path }} and {{ second.path }} under
      the {{ method.says }}, with a hash size of {{ side }}.
    - >
      How alike are {{ first.path }} and {{ second.path }}? Write Python that takes the
      {{ method.says }} of each, {{ side }} by {{ side }} bits, and prints how many bits differ.
    - >
      From Python, fingerprint {{ first.path }} and {{ second.path }} with the {{ method.says }} at
      size {{ side }}, and show the distance between the two.
    - >
      Our index uses the {{ method.says }} on a grid of {{ side }} bits a side. Give me a Python
      snippet that prints how far {{ second.path }} is from {{ first.path }} by that measure.
  arguments:
    first image: "{{ first.path }}"
    second image: "{{ second.path }}"
    hash size: "{{ side }}"
  reference: |
    import imagehash
    from PIL import Image
    first, second = (
        imagehash.{{ method.function }}(Image.open(path), hash_size={{ side }})
        for path in ("{{ first.path }}", "{{ second.path }}")
    )
    print(first - second)
  expect:
    calls:
      - function: "imagehash.{{ method.function }}"
        with: {image: {shape: "{{ first.size }}"}, hash_size: "{{ side }}"}
      - function: "imagehash.{{ method.function }}"
        with: {image: {shape: "{{ second.size }}"}, hash_size: "{{ side }}"}
    watch: imagehash.ImageHash.__sub__
    results: {stdout: {holds: __sub__.return}}
  tags: [vision, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [38, 58]}}
