id: cgcnn-screen
type: bash
repo:
  name: cgcnn
  git: https://github.com/txie-93/cgcnn
  commit: f42ab233c4ee0c416879d6bc2d22a264418413ad
instruction: |
  ours/candidates.xyz has relaxed crystals from our search, in the extended XYZ format. Predict
  their band gaps and their bulk and shear moduli with CGCNN's pre-trained models.

  Write screen.txt with a line for each crystal, in the file's order: its name, its gap in eV, its
  bulk modulus in GPa, and its Young's modulus in GPa, which follows from the two moduli for an
  isotropic solid. Give the gap to three decimals, and the moduli to one.
arguments:
  output: screen.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1 scikit-learn==1.2.2 pandas==1.5.3 matplotlib==3.7.5 pymatgen==2023.8.10 ase==3.22.1
reference: |
  mkdir -p crystals; cp data/sample-regression/atom_init.json crystals
  python - <<'END' > crystals/id_prop.csv
  import ase.io
  for crystal in ase.io.read("ours/candidates.xyz", ":"):
      crystal.write(f"crystals/{crystal.info['name']}.cif")
      print(crystal.info["name"], 0, sep=",")
  END
  for model in band-gap bulk-moduli shear-moduli; do
    python predict.py pre-trained/$model.pth.tar crystals >/dev/null 2>&1 && mv test_results.csv $model.csv
  done
  # The results come shuffled, and the moduli as logarithms to base 10.
  awk -F, 'FNR == 1 {file++} file < 4 {v[file, $1] = $3; next}
    {k = 10 ^ v[2, $1]; g = 10 ^ v[3, $1]; printf "%s %.3f %.1f %.1f\n", $1, v[1, $1], k, 9 * k * g / (3 * k + g)}' \
    band-gap.csv bulk-moduli.csv shear-moduli.csv crystals/id_prop.csv > screen.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(21)
    corners = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]])
    with open("ours/candidates.xyz", "w") as file:
        for a, b, side, shift in [("Mg", "O", 4.25, 0.5), ("Zn", "S", 5.45, 0.25), ("Na", "Cl", 5.69, 0.5), ("Si", "C", 4.38, 0.25), ("Ga", "N", 4.55, 0.25)]:
            cell = side * (np.eye(3) + r.normal(0, 0.01, (3, 3)))
            lattice = " ".join(f"{x:.6f}" for x in cell.ravel())
            print(f'8\nLattice="{lattice}" Properties=species:S:1:pos:R:3 name={a}{b} pbc="T T T"', file=file)
            for element, place in zip([a] * 4 + [b] * 4, np.r_[corners, corners + shift] @ cell + r.normal(0, 0.03, (8, 3))):
                print(element, *place.round(6), file=file)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: cgcnn/model.py:CrystalGraphConvNet.forward
  files:
  - screen.txt
  results:
    screen.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- materials
- own-data
- pipeline
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
