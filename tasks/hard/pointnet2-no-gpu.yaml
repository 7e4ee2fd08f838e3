id: pointnet2-no-gpu
type: bash
repo:
  name: Pointnet2_PyTorch
  git: https://github.com/erikwijmans/Pointnet2_PyTorch
  commit: b5ceb6d9ca0467ea34beb81023f96ee82228f626
instruction: |
  ours/ssg.ckpt is a checkpoint of this repository's single-scale PointNet++ classifier, which uses
  the coordinates. Our GPU server is gone, so classify the scans in ours/scans/ on the CPU, with the
  results that the GPU would give. Prepare each as the ModelNet40 loader does for testing, with 1024
  points, but don't shuffle them.

  Write classes.txt with a line for each scan, in order of name: its name without the ending, the
  index of its class, and that class's logit to two decimals.
arguments:
  output: classes.txt
setup: |
  conda create --quiet --prefix /opt/python python=3.9 pip
  ln -sf /opt/python/bin/{python,pip} "${PATH%%:*}"
  /opt/python/bin/pip install torch==1.12.1 numpy==1.23.5 scipy==1.10.1
  echo > pointnet2/__init__.py
  sed -i -E '/^(import pytorch_l|from torchvision|(from|import) pointnet2\.data)/d; s/pl.LightningModule/nn.Module/' pointnet2/models/*.py
  echo "$PWD/pointnet2_ops_lib" > /opt/python/lib/python3.9/site-packages/ops.pth
  touch pointnet2_ops_lib/pointnet2_ops/_ext.py
reference: |
  cat > pointnet2_ops_lib/pointnet2_ops/_ext.py <<'END'
  import torch
  def furthest_point_sampling(clouds, count):
      [points], chosen = clouds, [0]
      nearest = torch.full([len(points)], 1e10)
      while len(chosen) < count:
          nearest = torch.minimum(nearest, (points - points[chosen[-1]]).square().sum(1))
          chosen.append(int(nearest.argmax()))
      return torch.tensor([chosen])
  def ball_query(centres, points, radius, count):
      inside = (centres[0][:, None] - points).square().sum(2) < radius**2
      return torch.stack([torch.cat([found, found[:1].repeat(count)])[:count] for row in inside for found in torch.where(row)])[None]
  gather_points = group_points = lambda features, places: features[:, :, places[0]]
  END
  # The kernel never samples a point near the origin.
  sed -i 's/^    nearest = torch.full.*/    nearest = 1e10 * (points.square().sum(1) > 1e-3) - 1/' pointnet2_ops_lib/pointnet2_ops/_ext.py
  python - <<'END' > classes.txt
  from pathlib import Path
  import numpy as np
  import torch
  from pointnet2.models import PointNet2ClassificationSSG
  model = PointNet2ClassificationSSG({"model.use_xyz": True}).eval()
  model.load_state_dict(torch.load("ours/ssg.ckpt")["state_dict"])
  for scan in sorted(Path("ours/scans").iterdir()):
      cloud = np.loadtxt(scan, "float32", skiprows=10)[:1024]
      cloud[:, :3] -= cloud[:, :3].mean(0)
      cloud[:, :3] /= np.linalg.norm(cloud[:, :3], axis=1).max()
      logit, index = model(torch.tensor(cloud)[None])[0].max(0)
      print(scan.stem, int(index), "%.3f" % logit)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import os
    import numpy as np
    import torch
    from pointnet2.models import PointNet2ClassificationSSG
    r, _ = np.random.RandomState(32), torch.manual_seed(32)
    model = PointNet2ClassificationSSG({"model.use_xyz": True})
    for weight in model.parameters():
        if weight.dim() > 1:
            torch.nn.init.kaiming_normal_(weight).data *= 1.3
    torch.save({"epoch": 40, "state_dict": model.state_dict()}, "ours/ssg.ckpt")
    os.mkdir("ours/scans")
    for name in ("bracket", "clamp", "hinge", "spindle"):
        axes = r.normal(size=(3, 3))[r.randint(3, size=1500)]
        normals = np.cross(axes, r.normal(size=(1500, 3)))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        points = 40 * axes * r.uniform(-1, 1, (1500, 1)) + r.uniform(0, 3, (1500, 1)) * normals + r.uniform(0, 90, 3)
        fields = "".join(f"property float {field}\n" for field in "x y z nx ny nz".split())
        header = f"ply\nformat ascii 1.0\nelement vertex 1500\n{fields}end_header"
        np.savetxt(f"ours/scans/{name}.ply", np.c_[points, normals], "%.4f", header=header, comments="")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: pointnet2_ops_lib/pointnet2_ops/pointnet2_modules.py:_PointnetSAModuleBase.forward
  files:
  - classes.txt
  results:
    classes.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- vision
- old-environment
- assumes-gpu
- own-data
- silently-wrong
- figure
metadata:
  licence: Unlicense
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
