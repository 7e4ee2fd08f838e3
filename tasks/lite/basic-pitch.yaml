- id: basic-pitch-note-events
  repo: &repo
    name: basic-pitch
    pypi: basic-pitch==0.4.0
    sha256: 6f48ac4b909c990fd59460622137a03b857c829bb1f3e65c71708da576ab68e5
  instruction: >
    Transcribe the singing in tests/resources/vocadito_10.wav with the ONNX model, at an onset
    threshold of 0.65 and a minimum note length of 90 ms. Save the MIDI file and the CSV of note
    events in a new folder called notes, under the names that Basic Pitch gives them.
  type: bash
  arguments:
    audio: tests/resources/vocadito_10.wav
    onset threshold: 0.65
    minimum note length: 90
    save note events: true
  # Its metadata asks for TensorFlow and not for ONNX Runtime, and its resampy needs pkg_resources.
  # The last line fills numba's cache, which would otherwise be done while an answer is timed.
  setup: &setup |
    pip install --no-deps basic-pitch==0.4.0
    pip install librosa==0.11.0 llvmlite==0.50.0 mido==1.3.3 mir-eval==0.8.2 numba==0.68.1 \
      numpy==2.2.6 onnxruntime==1.32.0 pretty-midi==0.2.11.post0 protobuf==7.37.1 resampy==0.4.2 \
      scikit-learn==1.9.1 scipy==1.15.3 setuptools==79.0.1 soundfile==0.14.0 soxr==1.2.0 \
      typing-extensions==4.16.0
    basic-pitch "$(mktemp -d)" tests/resources/vocadito_10.wav
  reference: |
    mkdir -p notes
    basic-pitch notes tests/resources/vocadito_10.wav --model-serialization onnx --onset-threshold 0.65 --minimum-note-length 90 --save-note-events
  expect:
    calls:
      - &onnx
        function: basic_pitch.inference.Model.__init__
        with: {model_path: {basename: nmp.onnx}}
      - function: basic_pitch.inference.predict
        with:
          audio_path: tests/resources/vocadito_10.wav
          onset_threshold: 0.65
          minimum_note_length: 90
    files: [notes/vocadito_10_basic_pitch.mid, notes/vocadito_10_basic_pitch.csv]
    watch: [basic_pitch.inference.predict_and_save, basic_pitch.inference.save_note_events]
  tags: [audio, dependency, flag-in-source]
  metadata: {passage: {file: README.md, lines: [51, 102]}}

- id: basic-pitch-listen-back
  repo: *repo
  instruction: >
    I want to hear what Basic Pitch's ONNX model makes of tests/resources/vocadito_14.wav.
    Transcribe it without the melodia post-processing, and have Basic Pitch render the notes as
    audio at 16000 Hz, in preview/vocadito_14_basic_pitch.wav.
  type: bash
  arguments: {audio: tests/resources/vocadito_14.wav, no melodia: true, sonification samplerate: 16000}
  setup: *setup
  reference: |
    mkdir -p preview
    basic-pitch preview tests/resources/vocadito_14.wav --model-serialization onnx --no-melodia --sonify-midi --sonification-samplerate 16000
  expect:
    calls:
      - *onnx
      - function: basic_pitch.inference.run_inference
        with: {audio_path: tests/resources/vocadito_14.wav}
      - {function: basic_pitch.note_creation.model_output_to_notes, with: {melodia_trick: false}}
      - {function: basic_pitch.note_creation.sonify_midi, with: {sr: 16000}}
    files: [preview/vocadito_14_basic_pitch.wav]
  tags: [audio, dependency, flag-in-source]
  metadata: {passage: {file: README.md, lines: [72, 102]}}

- id: basic-pitch-trimmed-take
  repo: *repo
  instruction: >
    In Python, cut the first 3 seconds off tests/resources/vocadito_14.wav and transcribe the rest
    with the ONNX model. Allow no notes below 130 Hz, and write the MIDI to take.mid with a tempo of
    96 beats per minute.
  type: python
  arguments:
    audio: tests/resources/vocadito_14.wav
    seconds: 3
    minimum frequency: 130
    midi tempo: 96
    output: take.mid
  setup: *setup
  reference: |
    import soundfile
    from basic_pitch.inference import predict
    samples, rate = soundfile.read("tests/resources/vocadito_14.wav")
    soundfile.write("rest.wav", samples[3 * rate :], rate)
    model = "basic_pitch/saved_models/icassp_2022/nmp.onnx"
    _, midi, _ = predict("rest.wav", model, minimum_frequency=130, midi_tempo=96)
    midi.write("take.mid")
  expect:
    calls:
      - *onnx
      # What is left of that recording, in samples at the model's rate.
      - function: basic_pitch.inference.unwrap_output
        with: {audio_original_length: {one_of: [202811, 202812, 202813]}}
      - function: basic_pitch.note_creation.model_output_to_notes
        with: {min_freq: 130, midi_tempo: 96}
    files: [take.mid]
    # The recording may be resampled before it is cut.
    allow: {output: noise}
  tags: [audio, data-preparation, dependency]
  metadata: {passage: {file: README.md, lines: [104, 122]}}
