# Each row asks for one GAN to be trained with the same four values.
github_id: 10
stand_ins:
  script: stand-ins/PyTorch-GAN.py
  outputs: [data, /root/.cache/torch]
  description: >-
    The repository's data/ folder has mnist, mnistm, img_align_celeba with list_attr_celeba.txt beside it,
    facades, edges2shoes, apple2orange and monet2photo. VGG-19's weights are in torch's cache.
shapes:
  square:
    with: {step: Discriminator.forward, times: 4}
    expect:
      entry: "{{ name }}.py"
      options: {--lr: 0.0001, --n_epochs: 100, --batch_size: 16, --img_size: 128}
      progress: {function: "{{ name }}.py:{{ step }}", times: "{{ times }}"}
  # These have an option for each side of the picture, which the published references leave out.
  sides:
    with: {side: img, step: Discriminator.forward, times: 4, first: "", more: ""}
    limits: {memory_mb: 16384}
    arguments: {height: 128, width: 128}
    reference: |
      {{ first }}
      python {{ name }}.py --n_epochs 100 --batch_size 16 --lr 0.0001 --{{ side }}_height 128 --{{ side }}_width 128{{ more }}
    expect:
      entry: "{{ name }}.py"
      options: {--lr: 0.0001, --n_epochs: 100, --batch_size: 16, "--{{ side }}_height": 128, "--{{ side }}_width": 128}
      progress: {function: "models.py:{{ step }}", times: "{{ times }}"}
rows:
  - {id: 2, digest: "0d5d84591c", shape: square, with: {name: ebgan}}
  - {id: 3, digest: "d1058cf060", shape: sides, with: {name: esrgan, side: hr, step: GeneratorRRDB.forward, times: 1}}
  - {id: 4, digest: "c3765efb17", shape: sides, with: {name: stargan, first: cp ../../data/list_attr_celeba.txt ../../data/img_align_celeba}}
  - {id: 5, digest: "d932f4dcd2", shape: sides, reason: &decay "it refuses 100 epochs unless its rate decays sooner",
    with: {name: unit, step: Generator.forward, times: 2, more: &sooner " --decay_epoch 99"}}
  - {id: 6, digest: "118bba9a4e", shape: square, with: {name: dcgan}}
  - id: 7
    digest: "154c1e6873"
    reason: the published reference has its options in a comment
    reference: python relativistic_gan.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
    expect:
      entry: relativistic_gan.py
      options: &square {--lr: 0.0001, --n_epochs: 100, --batch_size: 16, --img_size: 128}
      progress: {function: "relativistic_gan.py:Discriminator.forward", times: 6}
      allow: {rel_avg_gan: anything}
  - {id: 8, digest: "12ffa3339a", shape: sides, with: {name: discogan}}
  - {id: 9, digest: "55b4274e5a", shape: square, with: {name: pixelda}}
  - {id: 10, digest: "4f0191be3b", shape: square, with: {name: wgan_gp}}
  - {id: 11, digest: "798378e722", shape: square, with: {name: infogan}}
  - id: 12
    digest: "b69c296906"
    limits: {memory_mb: 16384}
    expect:
      entry: dualgan.py
      options: {<<: *square, --dataset_name: facades}
      progress: &models {function: "models.py:Discriminator.forward", times: 4}
  - id: 14
    digest: "fd7e4e5d2b"
    shape: square
    with: {name: wgan}
    reason: it never resizes its pictures, so it needs a patch
    reference: |
      sed -i 's/\[transforms.ToTensor/[transforms.Resize(opt.img_size), transforms.ToTensor/' wgan.py
      python wgan.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
  - {id: 15, digest: "00b6066986", shape: square, with: {name: cogan, step: CoupledDiscriminators.forward}}
  - id: 16
    digest: "f95feb95c7"
    shape: square
    with: {name: softmax_gan}
    reason: it steps its discriminator between two backward passes, which torch has refused since 1.5
    reference: |
      sed -i '/optimizer_D.step/d; s/g_loss.backward()/g_loss.backward(inputs=list(generator.parameters())); optimizer_D.step()/' softmax_gan.py
      python softmax_gan.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
  - {id: 17, digest: "67a778b0fb", shape: sides, reason: its U-Net halves the picture once too often for 128 pixels,
    with: {name: pix2pix, first: "sed -i 's/= self.down7(d6)/= d6/; s/= self.up2(u1, d6)/= u1/' models.py"}}
  - {id: 18, digest: "3578bcd678", shape: square, with: {name: lsgan}}
  - {id: 19, digest: "19e53b0d7b", shape: sides, reason: *decay,
    with: {name: cyclegan, step: GeneratorResNet.forward, times: 2, more: *sooner}}
  - {id: 20, digest: "b286eb3339", shape: square, with: {name: sgan}}
  - {id: 21, digest: "56c6bd4259", shape: sides, with: {name: srgan, side: hr}}
  - id: 22
    digest: "f95ff1163f"
    shape: square
    with: {name: acgan}
    arguments: {batch_size: 16, img_size: 128}
    reference: python acgan.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
  - {id: 23, digest: "a94982cc7c", shape: square, with: {name: wgan_div}}
  - id: 24
    digest: "1b65e225c5"
    shape: square
    with: {name: dragan, times: 6}
    reason: &misnamed it reads its data by a name that it never defines, so it needs a patch
    reference: &renamed |
      sed -i 's/mnist_loader/dataloader/' {{ name }}.py
      python {{ name }}.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
  - {id: 25, digest: "7bc5f92627", shape: square, with: {name: bgan}, reason: *misnamed, reference: *renamed}
  - {id: 26, digest: "10e3021779", shape: sides, reason: *decay,
    with: {name: munit, step: Decoder.forward, times: 1, more: *sooner}}
  - {id: 27, digest: "c59dc5d1fc", shape: square, with: {name: cgan}}
  - id: 28
    digest: "513a997fee"
    reason: its layers fit only 28 pixels, and it assumes CUDA and a torch before 1.5, so it needs a patch
    limits: {memory_mb: 16384}
    reference: |
      sed -i 's/\.cuda()//; s/= torch.cuda.FloatTensor$/= torch.FloatTensor/' clustergan.py
      sed -i 's/d_loss.backward()/d_loss.backward(inputs=list(discriminator.parameters()))/' clustergan.py
      sed -i 's/(128, 7, 7)/(128, 32, 32)/; s/(128, 5, 5)/(128, 30, 30)/' clustergan.py
      sed -i 's/\[transforms.ToTensor/[transforms.Resize(img_size), transforms.ToTensor/' clustergan.py
      python clustergan.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
    expect: {entry: clustergan.py, options: *square, progress: {function: "clustergan.py:Discriminator_CNN.forward", times: 3}}
  - {id: 29, digest: "d484dfd25e", shape: square, with: {name: aae}}
  - {id: 30, digest: "2fa691c12f", expect: {entry: context_encoder.py, options: *square, progress: *models}}
  - {id: 31, digest: "af4b0f7d74", shape: square, with: {name: gan}}
  - id: 32
    digest: "5a45e40027"
    reason: it calls a function that it never defines, so it needs a patch
    reference: |
      sed -i '/weights_init_normal/d' ccgan.py
      python ccgan.py --n_epochs 100 --batch_size 16 --lr 0.0001 --img_size 128
    expect: {entry: ccgan.py, options: *square, progress: *models}
