schema_version: "1.0"
extension:
  id: auditor
  name: Closure auditor
  version: "0.1.0"
  description: Close tasks on evidence, and hold an agent that stops on an unclosed tick
requires:
  speckit_version: ">=1.2"
provides:
  # Spec Kit's event dispatcher reads these line by line, and finds nothing in the {...} form.
  commands:
    - name: speckit.auditor.finish
      file: commands/finish.md
      description: Close the tasks that are done
hooks:
  after_implement:
    command: speckit.auditor.finish
    optional: false
    description: Close the tasks that are done
events:
  stop:
    command: speckit.auditor.finish
    timeout: 30
