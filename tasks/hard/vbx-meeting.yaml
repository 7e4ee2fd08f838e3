id: vbx-meeting
type: bash
repo:
  name: VBx
  git: https://github.com/BUTSpeechFIT/VBx
  commit: 57466e6e245d5cdfe2e88ee6503702ace3ffdd03
instruction: |
  ours/meeting.npz has the x-vectors of a meeting, from this repository's 16 kHz extractor, with the
  start and end of each one's window in milliseconds. They came back from the cluster in no order.
  Diarize the meeting with VBx after AHC, with the settings of the repository's DIHARD II recipe.

  Write talk.txt with a line for each speaker, most talkative first: the seconds of speech to two
  decimals, and the number of turns in the repository's RTTM output.
arguments:
  output: talk.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 h5py==3.11.0 fastcluster==1.2.6 kaldi-io==0.9.8 numexpr==2.8.7
reference: |
  python - <<'END' > meeting.seg
  import kaldi_io
  import numpy as np
  meeting = dict(np.load("ours/meeting.npz"))
  with open("meeting.ark", "wb") as file:
      for n in meeting["start_ms"].argsort():
          kaldi_io.write_vec_flt(file, meeting["xvectors"][n], f"meeting_{n}")
          print(f"meeting_{n} meeting", meeting["start_ms"][n] / 1000, meeting["end_ms"][n] / 1000)
  END
  python VBx/vbhmm.py --init AHC+VB --out-rttm-dir turns --xvec-ark-file meeting.ark --segments-file meeting.seg \
    --xvec-transform VBx/models/ResNet101_16kHz/transform.h5 --plda-file VBx/models/ResNet101_16kHz/plda \
    --threshold -0.015 --init-smoothing 7 --lda-dim 128 --Fa 0.2 --Fb 6 --loopP 0.35
  awk '{seconds[$8] += $5; turns[$8]++} END {for (who in turns) printf "%.2f %d\n", seconds[who], turns[who]}' turns/meeting.rttm | sort -rn > talk.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import kaldi_io
    import numpy as np
    vectors = np.array([vector for _, vector in kaldi_io.read_vec_flt_ark("exp/ES2005a.ark")])
    times = (1000 * np.loadtxt("exp/ES2005a.seg", usecols=(2, 3))).round().astype(int)
    order = np.random.RandomState(27).permutation(np.arange(140, 900))
    np.savez("ours/meeting.npz", xvectors=vectors[order], start_ms=times[order, 0], end_ms=times[order, 1])
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: VBx/VBx.py:VBx
  files:
  - talk.txt
  results:
    talk.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- speech
- own-data
- hidden-setting
- pipeline
- figure
metadata:
  licence: Apache-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
