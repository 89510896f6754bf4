# Copy to .github/workflows/ in the repository that holds your policy. It tests the policy, and posts the plan as a comment.
#
# The secret KUBECONFIG is for an identity with the role in rbac.yaml. It must hold a token or a certificate, since the image
# has no credential plugin. For EKS, GKE or AKS, sign in to the cloud in an earlier step and put the token that
# "aws eks get-token", "gcloud auth print-access-token" or "kubelogin get-token" gives into that file.
# A pull request from a fork gets neither the secret nor the right to comment, so it is only validated and tested.
name: node policy
on:
  pull_request:
    paths: ["policy/**", "tests/**"]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: node-policy-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # Write the image that you run here. A fork's pull request gets no variables, and can pull only a public image.
      DROVER_IMAGE: registry.example.com/drover:0.1.0
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Validate and test
        run: |
          docker run --rm -v "$PWD:/repo:ro" -w /repo "$DROVER_IMAGE" validate -f policy --strict
          docker run --rm -v "$PWD:/repo:ro" -w /repo "$DROVER_IMAGE" test tests
      - name: Plan
        id: plan
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        # Leave out --prune if other repositories have groups in this cluster too.
        run: |
          printf '%s' "$KUBECONFIG_TEXT" > "$RUNNER_TEMP/kubeconfig"
          docker run --rm -v "$PWD:/repo:ro" -v "$RUNNER_TEMP/kubeconfig:/kubeconfig:ro" -w /repo "$DROVER_IMAGE" \
            plan -f policy --kubeconfig /kubeconfig --prune --strict -o markdown > "$RUNNER_TEMP/plan.md"
      - name: Comment
        # A plan that fails the check is the one that the author most needs to read.
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        # Every workflow comments as the same bot, so this one finds its own comment by the heading.
        run: |
          test -s "$RUNNER_TEMP/plan.md" || echo "## Drover: there is no plan; see the log of the check" > "$RUNNER_TEMP/plan.md"
          comments="repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments"
          own=$(gh api --paginate "$comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("## Drover:"))) | .url' | tail -n 1)
          if [ -n "$own" ]; then
            gh api --silent --method PATCH "$own" --field "body=@$RUNNER_TEMP/plan.md"
          else
            gh api --silent "$comments" --field "body=@$RUNNER_TEMP/plan.md"
          fi
