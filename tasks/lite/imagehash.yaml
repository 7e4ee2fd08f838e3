# Each image has a size of its own, by which it is known even after a conversion.
- id: imagehash-wavelet-duplicates
  repo: &repo
    name: imagehash
    pypi: imagehash==4.3.2
    sha256: e54a79805afb82a34acde4746a16540503a9636fd1ffb31d8e099b29bbbf8156
  instruction: >
    Some pictures in data/photos are the same but for their size. Find them by their wavelet hash,
    with the Daubechies wavelet db4 and not Haar's, and save the findings as duplicates.txt.
  type: bash
  arguments: {folder: data/photos, mode: db4, output: duplicates.txt}
  inputs: &inputs {data: inputs/imagehash}
  setup: &setup >-
    pip install imagehash==4.3.2 numpy==2.2.6 pillow==13.0.0 pywavelets==1.9.0 scipy==1.15.3
  reference: python find_similar_images.py whash-db4 data/photos > duplicates.txt
  expect:
    calls:
      - {function: imagehash.whash, with: {image: &poster {shape: [160, 120]}, mode: db4}}
      - {function: imagehash.whash, with: {image: {shape: [240, 120]}, mode: db4}}
      - {function: imagehash.whash, with: {image: &cropped {shape: [135, 100]}, mode: db4}}
      - {function: imagehash.whash, with: {image: &mural {shape: [144, 108]}, mode: db4}}
    files: [duplicates.txt]
    results: {duplicates.txt: {compare: false, contains: [poster.png, poster-wide.png]}}
  tags: [vision, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [55, 61]}}

- id: imagehash-tiff-scans
  repo: *repo
  instruction: >
    I think that one of the pages in data/scans was scanned twice. Compare all three by their
    difference hash, without resizing them first, and write what you find to rescans.txt.
  type: bash
  arguments: {folder: data/scans, method: dhash, output: rescans.txt}
  inputs: *inputs
  setup: *setup
  # The script passes over TIFF files in silence.
  reference: |
    mkdir -p pages
    python - <<'END'
    from pathlib import Path
    from PIL import Image
    for scan in Path("data/scans").iterdir():
        Image.open(scan).save(f"pages/{scan.stem}.png")
    END
    python find_similar_images.py dhash pages > rescans.txt
  expect:
    calls:
      - {function: imagehash.dhash, with: {image: {shape: [120, 160]}}}
      - {function: imagehash.dhash, with: {image: {shape: [158, 200]}}}
      - {function: imagehash.dhash, with: {image: {shape: [360, 480]}}}
    files: [rescans.txt]
    results: {rescans.txt: {compare: false, contains: [page-1, page-3]}}
  tags: [vision, data-preparation]
  metadata: {passage: {file: README.rst, lines: [55, 61]}}

- id: imagehash-perceptual-distance
  repo: *repo
  instruction: >
    In Python, print the Hamming distance between the perceptual hashes of data/photos/poster.png
    and data/photos/mural.png. The hashes should be 12 by 12 bits, each taken from the DCT of a
    thumbnail whose sides are 3 times the hash's.
  type: python
  arguments:
    first image: data/photos/poster.png
    second image: data/photos/mural.png
    hash size: 12
    highfreq factor: 3
  inputs: *inputs
  setup: *setup
  reference: |
    import imagehash
    from PIL import Image
    first, second = (
        imagehash.phash(Image.open(path), hash_size=12, highfreq_factor=3)
        for path in ("data/photos/poster.png", "data/photos/mural.png")
    )
    print(first - second)
  expect:
    calls:
      - {function: imagehash.phash, with: {image: *poster, hash_size: 12, highfreq_factor: 3}}
      - {function: imagehash.phash, with: {image: *mural, hash_size: 12, highfreq_factor: 3}}
    watch: imagehash.ImageHash.__sub__
    results: {stdout: {holds: __sub__.return}}
  tags: [vision, flag-in-source]
  metadata: {passage: {file: README.rst, lines: [38, 58]}}

- id: imagehash-crop-match
  repo: *repo
  instruction: >
    In Python, print whether data/photos/poster-cropped.png matches data/photos/poster.png by
    crop-resistant hashing. Segment each image at a size of 100 pixels a side, with a minimum
    segment size of 150, and hash the segments with the average hash. Call it a match if at least
    2 regions agree, at a bit error rate of 0.2.
  type: python
  arguments:
    first image: data/photos/poster-cropped.png
    second image: data/photos/poster.png
    segmentation image size: 100
    min segment size: 150
    region cutoff: 2
    bit error rate: 0.2
  inputs: *inputs
  setup: *setup
  reference: |
    import imagehash
    from PIL import Image
    crop, whole = (
        imagehash.crop_resistant_hash(
            Image.open(path), imagehash.average_hash, min_segment_size=150, segmentation_image_size=100
        )
        for path in ("data/photos/poster-cropped.png", "data/photos/poster.png")
    )
    print(crop.matches(whole, region_cutoff=2, bit_error_rate=0.2))
  expect:
    calls:
      - function: imagehash.crop_resistant_hash
        with: {image: *cropped, min_segment_size: 150, segmentation_image_size: 100}
      - function: imagehash.crop_resistant_hash
        with: {image: *poster, min_segment_size: 150, segmentation_image_size: 100}
      - {function: imagehash.average_hash}
      - {function: imagehash.ImageMultiHash.matches, with: {region_cutoff: 2, bit_error_rate: 0.2}}
    results:
      stdout:
        checker: |
          last=$(grep -iE 'true|false|yes|\bno\b|match' "$OUTPUT" | tail -n 1) || true
          if [ -z "$last" ] || grep -iE "false|\bno\b|\bnot\b|n't" <<<"$last"; then
            echo "it doesn't say that they match"; exit 1
          fi
  tags: [vision, flag-in-source, two-steps]
  metadata: {passage: {file: README.rst, lines: [136, 142]}}
