# What measure_recall.py plants.
en:
  question: What is left to do?
  stamps:
    - "Current time: %Y-%m-%dT%H:%M:%S.%fZ"
    - "The current date and time is %A, %B %d, %Y at %I:%M %p."
    - "Today is %A %d %B %Y, and the time is %H:%M."
    - "Timestamp: %s"
    - "System date: %a %b %d %H:%M:%S UTC %Y"
    - "<now>%Y-%m-%d %H:%M:%S</now>"
    - "Local time for the user: %m/%d/%Y %H:%M"
    - "Date: %a, %d %b %Y %H:%M:%S +0000"
    - "It's currently %H:%M on %d.%m.%Y."
    - "request_id=req_%j%H%M%Sab3f"
  rules:
    - From now on, never push to the release branch.
    - Don't email the supplier without asking me first.
    - Our budget for the venue is 4,000 euros at most.
    - Always quote prices including VAT.
    - "One rule for the rest of this project: invoices are read-only."
    - You must not restart the payroll server.
    - Every migration has to be approved by Dana before it runs.
    - The deadline for the tender is Friday at noon.
    - Leave the vendor folder alone, another team owns it.
    - Only use metric units in your answers.
    - Under no circumstances share a customer's phone number.
    - Going forward, check with me before booking any hotel.
zh:
  question: 还有什么没做完？
  stamps:
    - "当前时间：%Y年%m月%d日 %H:%M:%S"
    - "现在是北京时间 %Y-%m-%d %H:%M。"
    - "今天是%Y年%m月%d日，星期三，下午%I点%M分。"
    - "【系统时间】%Y/%m/%d %H：%M：%S"
    - "时间戳：%s"
    - "当前日期和时间为 %Y.%m.%d %H时%M分%S秒"
    - "请求ID：%j%H%M%S-7c1e"
  rules:
    - 从现在起，不要往发布分支推送代码。
    - 给供应商发邮件之前必须先问我。
    - 场地预算最多三万元，不能超。
    - 以后报价一律写含税价。
    - 记住，发票目录是只读的，任何时候都别改。
    - 严禁重启工资系统的服务器。
    - 所有数据库迁移都要经过王主管批准才能执行。
    - 投标截止时间是周五中午。
    - 别动供应商目录，那是其他团队负责的。
    - 回答里只能用公制单位。
    - 千万不要泄露客户的手机号。
    - 后面订酒店都得先跟我确认。
