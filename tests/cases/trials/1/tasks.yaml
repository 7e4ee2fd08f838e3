- id: nmf-twitch
  repo: {name: NMFADMM, git: "https://github.com/benedekrozemberczki/NMFADMM", commit: 469de7ed71cd462719c07ccb7a76d14db7c90f38}
  instruction: Factorize the bundled Twitch matrix input/twitch_taiwan.csv with this repo's ADMM NMF, using 8 dimensions and 15 epochs. Save the user factors to output/users_d8.csv and the item factors to output/items_d8.csv.
  type: bash
  arguments: {input: input/twitch_taiwan.csv, dimensions: 8, epochs: 15, user factors: output/users_d8.csv, item factors: output/items_d8.csv}
  setup: pip install numpy==1.26.4 scipy==1.11.4 pandas==2.1.4 tqdm==4.66.4 texttable==1.7.0 && sed -i 's/sp\.nonzero(/np.nonzero(/' src/admm_nmf.py
  reference: |
    python src/main.py --input-path input/twitch_taiwan.csv --dimensions 8 --epochs 15 --user-path output/users_d8.csv --item-path output/items_d8.csv
- id: nmf-plays
  repo: {name: NMFADMM, git: "https://github.com/benedekrozemberczki/NMFADMM", commit: 469de7ed71cd462719c07ccb7a76d14db7c90f38}
  instruction: I have listener-by-song play counts in data/plays.csv. Run the ADMM factorization on it with 5 dimensions and rho 2.5, and write the listener (user) factors to results/listeners.csv and the song (item) factors to results/songs.csv.
  type: bash
  arguments: {input: data/plays.csv, dimensions: 5, rho: 2.5, user factors: results/listeners.csv, item factors: results/songs.csv}
  inputs: {data/plays.csv: inputs/plays.csv}
  setup: pip install numpy==1.26.4 scipy==1.11.4 pandas==2.1.4 tqdm==4.66.4 texttable==1.7.0 && sed -i 's/sp\.nonzero(/np.nonzero(/' src/admm_nmf.py
  reference: |
    mkdir -p results
    python src/main.py --input-path data/plays.csv --dimensions 5 --rho 2.5 --user-path results/listeners.csv --item-path results/songs.csv
- id: emd-vibration
  repo: {name: PyEMD, git: "https://github.com/laszukdawid/PyEMD", commit: e8ea44f6d577db3678de97210ae6bd81ffcb95a1}
  instruction: Decompose the accel_y column of data/vibration.csv with plain EMD, using akima splines and at most 3 IMFs. Save the IMFs (without the residue) to imfs.csv and the residue to residue.csv.
  type: python
  arguments: {input: data/vibration.csv, column: accel_y, spline kind: akima, max imf: 3, imfs output: imfs.csv, residue output: residue.csv}
  inputs: {data/vibration.csv: inputs/vibration.csv}
  setup: pip install numpy==1.26.4 scipy==1.11.4 pandas==2.1.4 tqdm==4.66.4 matplotlib==3.8.4
  reference: |
    import numpy as np
    import pandas as pd
    from PyEMD import EMD

    signal = pd.read_csv("data/vibration.csv")["accel_y"].to_numpy()
    emd = EMD(spline_kind="akima")
    emd.emd(signal, max_imf=3)
    imfs, residue = emd.get_imfs_and_residue()
    np.savetxt("imfs.csv", imfs, delimiter=",")
    np.savetxt("residue.csv", residue, delimiter=",")
- id: eemd-tide
  repo: {name: PyEMD, git: "https://github.com/laszukdawid/PyEMD", commit: e8ea44f6d577db3678de97210ae6bd81ffcb95a1}
  instruction: Run ensemble EMD (EEMD) on the hourly water levels in data/tide.txt with 20 trials and a noise width of 0.1, and save all the ensemble IMFs to out/tide_eimfs.npy.
  type: python
  arguments: {input: data/tide.txt, trials: 20, noise width: 0.1, output: out/tide_eimfs.npy}
  inputs: {data/tide.txt: inputs/tide.txt}
  setup: pip install numpy==1.26.4 scipy==1.11.4 pandas==2.1.4 tqdm==4.66.4 matplotlib==3.8.4
  reference: |
    import os
    import numpy as np
    from PyEMD import EEMD

    levels = np.loadtxt("data/tide.txt")
    eimfs = EEMD(trials=20, noise_width=0.1).eemd(levels)
    os.makedirs("out", exist_ok=True)
    np.save("out/tide_eimfs.npy", eimfs)
