"""Uses the SWE-agent adapter's runtime as SWE-agent does, with SWE-ReX's real types."""

from pathlib import Path

from swe_runtime import Deployment
from swerex.deployment.abstract import AbstractDeployment
from swerex.exceptions import CommandTimeoutError, NonZeroExitCodeError
from swerex.runtime import abstract as rex


async def raises(kind, call):
    try:
        await call
    except kind:
        return
    raise AssertionError(f"no {kind}")


async def run(episode):
    deployment = Deployment(episode)
    runtime = deployment.runtime
    assert isinstance(deployment, AbstractDeployment) and isinstance(runtime, rex.AbstractRuntime)
    await deployment.start()
    assert await deployment.is_alive()
    assert isinstance(await runtime.create_session(rex.CreateBashSessionRequest()), rex.CreateBashSessionResponse)

    await runtime.run_in_session(rex.BashAction(command="export K=kept"))
    assert await runtime.run_in_session(rex.BashAction(command="echo $K")) == rex.BashObservation(output="kept\n", exit_code=0)
    await raises(NonZeroExitCodeError, runtime.run_in_session(rex.BashAction(command="false")))
    await raises(CommandTimeoutError, runtime.run_in_session(rex.BashAction(command="sleep 60", timeout=0.1)))
    await runtime.run_in_session(rex.BashInterruptAction())

    await runtime.write_file(rex.WriteFileRequest(path="/root/state.json", content="{}"))
    assert (await runtime.read_file(rex.ReadFileRequest(path="/root/state.json"))).content == "{}"
    await raises(FileNotFoundError, runtime.read_file(rex.ReadFileRequest(path="/root/none")))
    assert (await runtime.execute(rex.Command(command="cat /root/state.json", shell=True))).stdout == "{}"

    (bundle := Path.home() / "bundle/bin").mkdir(parents=True)
    (bundle / "tool").write_text("#!/usr/bin/env python3\nimport swerex; print('on the agents own Python')")
    (bundle.parent / "install.sh").write_text("pip install no-such-package-at-all")
    await runtime.upload(rex.UploadRequest(source_path=str(bundle.parent), target_path="/root/tools/b"))
    await runtime.run_in_session(rex.BashAction(command="chmod +x /root/tools/b/bin/*; source /root/tools/b/install.sh"))

    runtime.acting = True
    seen = await runtime.run_in_session(rex.BashAction(command="/root/tools/b/bin/tool; false", check="silent"))
    assert ("own Python" in seen.output, seen.exit_code) == (True, 1), seen
    await runtime.run_in_session(rex.BashAction(command="true"))
    await deployment.stop()
    print("all held")
